"""Moving in. `sheets`, `tables`, `cells` and `report` serve any import; the `product*` modules are the catalogue's."""
