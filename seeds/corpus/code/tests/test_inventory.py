from inventory import Inventory


def test_get_count() -> None:
    assert Inventory("needle", "needle", "thread").get_count() == 2
