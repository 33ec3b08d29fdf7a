"""The columns that can be added to a list of cases."""

from cutline import cli
from support.tables import study


def test_the_amount_is_listed_once(tmp_path, capsys):
    study(40).assign(cost=range(40)).to_csv(path := tmp_path / "t.csv", index=False)
    options = "--truth y --score a --amount cost --cases all --with-column cost --with-column b"
    cli.main("evaluate", [str(path), *options.split()])
    assert capsys.readouterr().out.splitlines()[0] == "File row,y,cost,Result,a,b"
