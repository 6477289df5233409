from morphdemo.cli import main

main()
