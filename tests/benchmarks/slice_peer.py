"""Times sliceline for benchmark.py: slice_peer.py ARRAYS.npz"""

import sys
import timeit

import numpy as np
from sliceline.slicefinder import Slicefinder

arrays = np.load(sys.argv[1])
finder = Slicefinder(k=4, max_l=2, min_sup=20, verbose=False)
print(min(timeit.repeat(lambda: finder.fit(arrays["bins"], arrays["errors"]), number=1, repeat=2)))
