// size_t, ptrdiff_t and NULL are always visible.
