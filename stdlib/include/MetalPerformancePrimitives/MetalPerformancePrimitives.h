// Its names are refused where they are used.
