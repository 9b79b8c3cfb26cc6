//! Desktop apps, through their accessibility trees.
