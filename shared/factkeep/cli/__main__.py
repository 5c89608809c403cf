from factkeep.cli.main import main

main(prog_name="factkeep")
