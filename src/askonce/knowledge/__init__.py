"""What holds now, as pure folds over observations. The order in which they arrived plays no part."""
