"""Forms: their data, their refusals, and the one generator that makes a form from any type of the domain."""
