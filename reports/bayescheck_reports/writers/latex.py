"""A LaTeX article for any engine, with its figures as PDF files in a folder beside it."""

import itertools
import re

from bayescheck_reports import fonts
from bayescheck_reports.document import Block, Document, Figure, Heading, Paragraph, Table, Text
from bayescheck_reports.writers import inline, layout, pdf

_PREAMBLE = r"""\usepackage[margin=1in]{geometry}
\usepackage{iftex,array,booktabs,longtable,graphicx,setspace}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\IfFileExists{upgreek.sty}{\usepackage{upgreek}UPRIGHT}{}
\IfFileExists{placeins.sty}{\usepackage{placeins}}{\let\FloatBarrier\relax}
\tracinglostchars=3 % A missing glyph is an error, not a gap.
\pagestyle{myheadings}
\setstretch{1.62}
\raggedright\raggedbottom
\setlength{\parindent}{0.5in}
\setlength{\tabcolsep}{PADDINGpt}
\setlength{\LTpre}{0pt}\setlength{\LTpost}{0pt}
\setlength{\intextsep}{20pt}
\clubpenalty=10000 \widowpenalty=10000
\setcounter{secnumdepth}{0}
\makeatletter
\renewcommand{\section}{\@startsection{section}{1}{0pt}{0pt}{1sp}{\centering\bfseries}}
\renewcommand{\subsection}{\@startsection{subsection}{2}{0pt}{0pt}{1sp}{\bfseries}}
\renewcommand{\subsubsection}{\@startsection{subsubsection}{3}{0pt}{0pt}{1sp}{\bfseries\itshape}}
\makeatother
\newenvironment{exhibit}
  {\par\addvspace{18pt}\noindent\begin{minipage}{\linewidth}\raggedright}
  {\end{minipage}\par\addvspace{18pt}}
\newcommand{\exhibittitle}[2]{\textbf{#1}\newline\emph{#2}\par\vspace{6pt}}
\newcommand{\exhibitnote}[1]{{\par\vspace{6pt}\setstretch{1.05}\small\noindent#1\par}}
\newcommand{\reference}[1]{{\par\noindent\hangindent=0.5in #1\par}}
\newcommand{\code}[1]{{\par\nopagebreak\smallskip\setstretch{1.1}\footnotesize
  \leftskip=0.5in\noindent#1\par\medskip}}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash}p{\dimexpr#1\linewidth-2\tabcolsep}}
\newcolumntype{C}[1]{>{\centering\arraybackslash}p{\dimexpr#1\linewidth-2\tabcolsep}}
\newcolumntype{R}[1]{>{\raggedleft\arraybackslash}p{\dimexpr#1\linewidth-2\tabcolsep}}"""
_UNICODE_ONLY = (
    r"\ifPDFTeX\errmessage{This report has characters that pdflatex cannot set. "
    r"Compile it with xelatex or lualatex}\fi"
)
_HEADINGS = ("section", "subsection", "subsubsection")
# What every engine sets in Latin Modern: Latin-1, most of Latin Extended-A, and quotation marks.
_LATIN = re.compile(
    "[\n -~\xa0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e‘’“”…€]"
)


def files(document: Document, stem: str) -> tuple[bytes, dict[str, bytes]]:
    """Return the ``.tex`` file and its figures."""
    safe_stem = re.sub(r"[^\w.-]", lambda match: f"_{ord(match[0]):x}", stem)
    writer = _Writer(f"{safe_stem}-figures", document.paper)
    body = "\n\n".join(map(writer.block, document.blocks))
    upright = "".join(rf"\let\{name}\up{name}" for name in inline.GREEK.values())
    lines = [
        *(["% !TeX program = xelatex"] if writer.families else []),
        rf"\documentclass[11pt,{document.paper}paper]{{article}}",
        _PREAMBLE.replace("UPRIGHT", upright).replace("PADDING", str(layout.CELL_PADDING)),
        *([_UNICODE_ONLY] if writer.families else []),
        *(rf"\newfontfamily{command}{{{family}}}" for family, command in writer.families.items()),
        f"\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n",
    ]
    return "\n".join(lines).encode(), writer.figures


class _Writer:
    """Collects the figures and the extra fonts that the blocks turn out to need."""

    def __init__(self, folder: str, paper: str) -> None:
        self.folder, self.paper = folder, paper
        self.figures: dict[str, bytes] = {}
        self.families: dict[str, str] = {}

    def block(self, block: Block) -> str:
        if isinstance(block, Heading):
            page = "\\clearpage\n" if block.new_page else "\\FloatBarrier\n" * (block.level == 2)
            return f"{page}\\{_HEADINGS[block.level - 1]}*{{{self._text(block.text)}}}"
        if isinstance(block, Paragraph):
            text = self._text(block.text)
            return text if block.style in ("body", "lead") else f"\\{block.style}{{{text}}}"
        title = rf"\exhibittitle{{{self._escaped(block.label)}}}{{{self._text(block.title)}}}"
        note = rf"\exhibitnote{{{self._text(block.note)}}}" if block.note else ""
        if isinstance(block, Table) and len(block.rows) > layout.SHORT_TABLE:
            return "\n".join(
                [r"\par\addvspace{18pt}", self._table(block, title), note, r"\bigskip"]
            )
        if isinstance(block, Table):
            return "\n".join(
                [r"\begin{exhibit}", title, self._table(block), note, r"\end{exhibit}"]
            )
        begin = r"\begin{figure}[!ht]\raggedright\setstretch{1.62}"
        return "\n".join([begin, title, self._figure(block), note, r"\end{figure}"])

    def _figure(self, figure: Figure) -> str:
        name = f"{self.folder}/figure-{len(self.figures) + 1}.pdf"
        self.figures[name] = pdf.figure_file(figure.drawing)
        alt = inline.latex_characters(inline.plain(figure.alt))
        return rf"\includegraphics[width=\linewidth,alt={{{alt}}}]{{{name}}}"

    def _table(self, table: Table, long_title: str = "") -> str:
        """A long table holds its own title, so that no page break can part them."""
        columns = layout.columns(table, self.paper)
        pairs = zip(columns.sides, columns.shares, strict=True)
        kinds = "".join(f"{side[0].upper()}{{{share - 5e-5:.4f}}}" for side, share in pairs)
        header, *rows = (
            " & ".join(map(self._cell, row)) + r" \\" for row in (table.header, *table.rows)
        )
        lines = [r"\toprule", header, r"\midrule"]
        if long_title:
            box = rf"\parbox{{\linewidth}}{{\normalsize\setstretch{{1.62}}{long_title}}}"
            first = rf"\multicolumn{{{len(table.header)}}}{{@{{}}l@{{}}}}{{{box}}} \\"
            lines = [first, *lines, r"\endfirsthead", *lines, r"\endhead"]
        name = "longtable" if long_title else "tabular"
        size = rf"\setstretch{{1}}\fontsize{{{columns.points}}}{{{columns.points + 2}}}\selectfont"
        begin = rf"{{{size}\renewcommand{{\arraystretch}}{{1.35}}\begin{{{name}}}{{{kinds}}}"
        return "\n".join([begin, *lines, *rows, r"\bottomrule", rf"\end{{{name}}}\par}}"])

    def _cell(self, text: Text) -> str:
        return inline.latex(text, lambda part: self._escaped(part, layout.LONGEST_IN_CELL))

    def _text(self, text: Text) -> str:
        return inline.latex(text, self._escaped)

    def _escaped(self, text: str, longest: int = layout.LONGEST_IN_TEXT) -> str:
        lines = (
            r"\allowbreak{}".join(map(self._in_fonts, layout.breakable(line, longest)))
            for line in text.split("\n")
        )
        return r"\newline{}".join(lines)

    def _in_fonts(self, text: str) -> str:
        parts = []
        for family, run in itertools.groupby(text, _family):
            part = inline.latex_characters("".join(run))
            if family:
                command = self.families.setdefault(family, r"\extrafont" + "i" * len(self.families))
                part = f"{{{command} {part}}}"
            parts.append(part)
        return "".join(parts)


def _family(character: str) -> str | None:
    is_covered = character in inline.LATEX or _LATIN.match(character)
    return None if is_covered else fonts.installed_family(character)
