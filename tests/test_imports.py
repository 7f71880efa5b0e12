"""No file imports itself through others, even inside a function or only for its types."""

import graphlib

import grimp


def test_no_cycle_between_files():
    graph = grimp.build_graph("focused", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "focused.extract.documents.archive" in imports["focused.extract.documents"]  # inside a function
    assert "focused.job.folder" in imports["focused.search.upkeep"]  # under TYPE_CHECKING
    graphlib.TopologicalSorter(imports).prepare()  # raises CycleError, which names the files
