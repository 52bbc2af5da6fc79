from reflection.cli import main

main()
