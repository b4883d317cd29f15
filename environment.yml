# Everything that is compiled comes from conda-forge or from its own makers, fairseq included.
#   conda env create -f environment.yml && conda activate untranslate && pip install --no-deps .
name: untranslate
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.10  # the only one that conda-forge builds fairseq for
  - fairseq=0.12.3
  - faiss-cpu>=1.9  # or faiss-gpu
  - hydra-core=1.3.2
  - omegaconf=2.3.0
  - jinja2>=3.1
  - nltk>=3.9.1
  - numpy>=2
  - pyarrow>=18
  - pydantic>=2.7
  - pyyaml>=6
  - rich>=13
  - sacrebleu>=2.4,<3
  - scikit-learn>=1.4
  - sentencepiece>=0.2
  - spacy>=3.8
  - tensorboardx>=2.6
  - threadpoolctl>=3.1
  - tqdm>=4.66
  - transformers>=5
  - typer>=0.19
  - pip
  - pip:
      - ctranslate2>=4.6
      - langcodes>=3.5
      - onnx>=1.17
      - onnxruntime>=1.20
      - openai>=1.60
      - pyromark>=0.9
      - sacremoses>=0.2
      - subword-nmt>=0.3.8
