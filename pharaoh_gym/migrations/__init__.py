"""The old names that stored data uses. Pickles and saved models name classes by their paths.

What only stored data needs is always in a module called `migrations`. The one at the top of each
package lists old names, and the one in a folder upgrades that folder's objects and files.
`tests/released` and `tests/samples` have the samples.
"""

from pharaoh_gym.migrations.names import keep_stored_names

__all__ = ["keep_stored_names"]

keep_stored_names(
    {
        "pharaoh_gym.adapters.opponents:Lineup": "types:SimpleNamespace",
        "pharaoh_gym.batch.asking:Asker": "types:SimpleNamespace",
        "pharaoh_gym.batch_output:Output": "pharaoh_gym.batch.output:Output",
        "pharaoh_gym.crew:Crew": "pharaoh_gym.batch.migrations:dropped",
        "pharaoh_gym.definition:Symmetry": "pharaoh_gym:Symmetry",
        "pharaoh_gym.game:Record": "pharaoh_gym:Record",
        "pharaoh_gym.state:_unpickle_view": "pharaoh_gym.state.view:_unpickle_view",
        "pharaoh_gym.threads:Threads": "pharaoh_gym.batch.threads:Threads",
        "pharaoh_gym.window:Window": "pharaoh_gym.pictures:Window",
    }
)
