from conceptspace.cli import main

main()
