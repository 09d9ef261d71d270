from tagripple.cli import main

main()
