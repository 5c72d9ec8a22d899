"""Into memory and out again. Each step commits alone and can be run twice, so a cut-off import can be finished."""
