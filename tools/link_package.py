"""Makes this Python import the checkout's package, over the library whose path is given."""

import sys
import sysconfig
from pathlib import Path

package = str(Path(__file__).resolve().parent.parent / "src" / "python")
library = str(Path(sys.argv[1]).absolute())
Path(sysconfig.get_path("purelib"), "teetotum.pth").write_text(
    f"import sys; sys.path.append({package!a})\n"
    f"import os; os.environ.setdefault('TEETOTUM_LIBRARY', {library!a})\n"
)
