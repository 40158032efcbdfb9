"""A MkDocs hook that gives the site the repository's layout, so that one link works in both."""

import re
from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
_LINK = re.compile(r'(\]\(|src=")(?![a-z]+:|#)([^)#"\s]+)')


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """The theme's files, the pages, and whatever the pages link to."""
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    site = {file.src_uri: file for file in files if file.src_dir != config.docs_dir}
    for path in [*pages, *(target for page in pages for target in _targets(page))]:
        for file in _files_at(path, config):
            site.setdefault(file.src_uri, file)
    return Files(site.values())


def on_page_markdown(markdown: str, page: Page, **_others: object) -> str:
    """A link to a folder leads to its listing."""
    folder = (ROOT / page.file.src_uri).parent
    return _LINK.sub(
        lambda link: link[0].rstrip("/") + "/index.md" if (folder / link[2]).is_dir() else link[0],
        markdown,
    )


def _targets(page: Path) -> list[Path]:
    return [(page.parent / link[2]).resolve() for link in _LINK.finditer(page.read_text("utf-8"))]


def _files_at(path: Path, config: MkDocsConfig) -> Iterator[File]:
    name = path.relative_to(ROOT).as_posix()
    if path.is_file():
        is_page = path.parent == ROOT or path.is_relative_to(ROOT / "docs")
        level = InclusionLevel.INCLUDED if is_page else InclusionLevel.NOT_IN_NAV
        yield File(name, str(ROOT), config.site_dir, use_directory_urls=False, inclusion=level)
    elif path.is_dir():
        members = sorted(each for each in path.iterdir() if each.is_file() and each.suffix != ".md")
        listing = "".join(f"- [`{each.name}`]({each.name})\n" for each in members)
        content, level = f"# {name}\n\n{listing}", InclusionLevel.NOT_IN_NAV
        yield File.generated(config, f"{name}/index.md", content=content, inclusion=level)
        for member in members:
            yield from _files_at(member, config)
