# cpu.yaml for German text.
extends: cpu.yaml
language: de

validation:
  bertscore_model: FacebookAI/xlm-roberta-base

evaluate:
  encoder_judge: {model: google-bert/bert-base-german-cased, layers: 1, lr: 0.0001, max_lines: 60000}
