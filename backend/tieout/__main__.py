from tieout.cli.main import run

run()
