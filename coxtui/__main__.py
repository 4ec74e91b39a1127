from coxtui.cli.main import main

main()
