from tdkit.cli import main

main()
