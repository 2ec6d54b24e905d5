"""What comes out: `Solution`, and one short recipe for each method."""
