"""For each format of mesh file, its triangles or the cause why there are none.

trimesh reads STL and glTF, which hold only triangles. The formats with polygons we read
ourselves, for want of a library that gets them right:

- trimesh fills in concave polygons, misplaces an OBJ's relative indices, takes an OFF or PLY
  that is cut short for a whole one, and refuses a binary PLY that mixes triangles with quads.
- tinyobjloader 2.0.0rc13 reads "0,5" and "nan" as 0 without a word, refuses a continued line,
  and has no wheel for Python 3.13 or later.
- meshio refuses most ways of writing a PLY, and plyfile is under the GPL.

The triangles' order enters the names of runs, so each reader keeps its own, however odd.
"""

from collections.abc import Callable

# Each reader gives this the fewest triangles that its file can have, before the slow work.
Check = Callable[[int], None]
