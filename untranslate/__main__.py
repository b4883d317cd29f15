from untranslate.cli import main

main()
