# Compiled as it stands: no types are declared.
