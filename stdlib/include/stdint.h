// The fixed-width types and their limits are always visible.
