"""Small generated documents. In each `text`, a line is a paragraph and a line with tabs is a table row."""

import base64
import io
import struct
import zipfile
import zlib
from xml.sax.saxutils import escape, quoteattr

_OFFICE = "http://schemas.openxmlformats.org"
_RELATION = f"{_OFFICE}/officeDocument/2006/relationships"
_WORD = f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:r="{_RELATION}"'
_PDF_LINE = 36
_PDF_PAGE = 44
_SECTOR = 512
_END, _FREE, _TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """Each name's bytes or text, in a ZIP archive."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def rar(files, flags=0):
    """A RAR 4 archive whose members are stored. No free program can compress one."""

    def block(kind, flags, fields=b""):
        header = struct.pack("<BHH", kind, flags, 7 + len(fields)) + fields
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    data = b"Rar!\x1a\x07\0" + block(0x73, 0, bytes(6))
    for name, content in files.items():
        name, sizes = name if isinstance(name, bytes) else name.encode(), [len(content)] * 2
        fields = struct.pack("<IIBIIBBHI", *sizes, 2, zlib.crc32(content), 0, 29, 0x30, len(name), 0x20)
        data += block(0x74, 0x8000 | flags, fields + name) + content
    return data + block(0x7B, 0x4000)


def rar5(name, content, volume=False, extra=b""):
    """A RAR 5 archive with one short, stored member. `extra` holds the records of its header."""

    def block(*fields):
        header = b"".join(fields)
        header = bytes([len(header)]) + header
        return struct.pack("<I", zlib.crc32(header)) + header

    flags, size = bytes([2, 3, len(extra)] if extra else [2, 2]), len(content)
    member = block(flags, bytes([size, 0, size, 0x20, 0, 0, len(name.encode())]), name.encode(), extra)
    return b"Rar!\x1a\x07\x01\0" + block(bytes([1, 0, volume])) + member + content + block(b"\5\0\0")


def seven_zip(files):
    import libarchive

    buffer = io.BytesIO()
    with libarchive.custom_writer(buffer.write, "7zip") as archive:
        for name, content in files.items():
            archive.add_file_from_memory(name, len(content), content)
    return buffer.getvalue()


def mhtml(*pages, location="file:///C:/saved.htm"):
    """In GBK, with a picture after the pages."""
    parts = [("text/html; charset=gb2312", page.encode("gbk")) for page in pages] + [
        ("image/png", b"\x89PNG")
    ]
    body = "".join(
        f"--part\nContent-Location: {location}\nContent-Type: {kind}\nContent-Transfer-Encoding: base64\n\n"
        f"{base64.encodebytes(content).decode()}\n"
        for kind, content in parts
    )
    head = 'From: <Saved>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="part"\n\n'
    return f"{head}{body}--part--\n".replace("\n", "\r\n").encode()


def pdf_table(cells, filled=False, above="", below=""):
    """Each cell is its text, row, column, and how many of each it covers. `filled`: lines are thin shapes."""
    texts = [above, below, *(cell[0] for cell in cells)]
    codes = {letter: code for code, letter in enumerate(sorted(set("".join(texts)) - {"\n"}), 1)}

    def shown(text, x, y):
        lines = ("".join(f"{codes[letter]:04x}" for letter in line) for line in text.split("\n"))
        return f"BT/Song 10 Tf {x} {y} Td {' 0 -11 Td '.join(f'<{line}>Tj' for line in lines)} ET\n"

    content = shown(above, 50, 780)
    for text, row, column, rows, columns in cells:
        x, y, width, height = 50 + 80 * column, 750 - 30 * (row + rows), 80 * columns, 30 * rows
        sides = [
            (x, y, width, 0.5),
            (x, y + height, width, 0.5),
            (x, y, 0.5, height),
            (x + width, y, 0.5, height),
        ]
        content += (
            "".join("{} {} {} {} re f\n".format(*side) for side in sides)
            if filled
            else f"{x} {y} {width} {height} re S\n"
        )
        content += shown(text, x + 4, y + height - 13)
    page = (
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 9 0 R/Resources<</Font<</Song 4 0 R>>>>>>"
    )
    start = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[8 0 R]>>", "<<>>"]
    return _pdf_file([*start, *_pdf_font(codes), page, _pdf_stream(content + shown(below, 50, 100))])


def pdf(text, title="", link="", picture=False):
    """Long lines wrap. `link` is laid over the first line, and `picture` is drawn on every page."""
    codes = {letter: code for code, letter in enumerate(sorted(set(text) - {"\n"}), 1)}
    lines = [line[at : at + _PDF_LINE] for line in text.split("\n") for at in range(0, len(line), _PDF_LINE)]
    pages = [lines[at : at + _PDF_PAGE] for at in range(0, len(lines), _PDF_PAGE)] or [[]]
    kids = " ".join(f"{9 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Title<FEFF{title.encode('utf-16-be').hex()}>>>",
        *_pdf_font(codes),
        _pdf_stream("80>", "/Subtype/Image/Width 1/Height 1/ImageMask true/Filter/AHx"),
    ]
    annotation = f"/Annots[<</Subtype/Link/Rect[48 796 500 812]/A<</S/URI/URI({link})>>>>]" if link else ""
    for page in pages:
        shown = "".join(
            f"<{''.join(f'{codes[letter]:04x}' for letter in line)}>Tj 0 -17 Td\n" for line in page
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R{annotation}"
            "/Resources<</Font<</Song 4 0 R>>/XObject<</Scan 8 0 R>>>>>>",
            _pdf_stream(f"{'q 595 0 0 842 0 0 cm/Scan Do Q ' * picture}BT/Song 12 Tf 50 800 Td\n{shown}ET"),
        ]
    return _pdf_file(objects)


def _pdf_font(codes):
    pairs = "".join(
        f"1 beginbfchar<{code:04x}><{letter.encode('utf-16-be').hex()}>endbfchar\n"
        for letter, code in codes.items()
    )
    return [
        "<</Type/Font/Subtype/Type0/BaseFont/Song/Encoding/Identity-H"
        "/ToUnicode 7 0 R/DescendantFonts[5 0 R]>>",
        "<</Type/Font/Subtype/CIDFontType2/BaseFont/Song/FontDescriptor 6 0 R"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>",
        "<</Type/FontDescriptor/FontName/Song/Flags 4/Ascent 880/Descent -120/FontBBox[0 -120 1000 880]>>",
        _pdf_stream(f"begincmap 1 begincodespacerange<0000><ffff>endcodespacerange\n{pairs}endcmap"),
    ]


def _pdf_stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def _pdf_file(objects):
    data, table = bytearray(b"%PDF-1.5\n"), ["0000000000 65535 f \n"]
    for number, content in enumerate(objects, 1):
        table.append(f"{len(data):010} 00000 n \n")
        data += f"{number} 0 obj\n{content}\nendobj\n".encode()
    trailer = f"trailer\n<</Size {len(table)}/Root 1 0 R/Info 3 0 R>>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data) + f"xref\n0 {len(table)}\n{''.join(table)}{trailer}".encode()


def _relations(*relations):
    entries = "".join(
        f'<Relationship Id="r{number}" Type="{_RELATION}/{kind}" Target={quoteattr(target)}'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for number, (kind, target) in enumerate(relations)
    )
    return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{entries}</Relationships>'


def _package(main, parts, title=""):
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types"/>',
            "_rels/.rels": _relations(("officeDocument", main)),
            "docProps/core.xml": f'<core xmlns:dc="urn:dc"><dc:title>{escape(title)}</dc:title></core>',
            **parts,
        }
    )


def _paragraphs(text, space):
    def paragraph(words):
        return f"<{space}:p><{space}:r><{space}:t>{escape(words)}</{space}:t></{space}:r></{space}:p>"

    def row(line):
        cells = "".join(f"<{space}:tc>{paragraph(cell)}</{space}:tc>" for cell in line.split("\t"))
        return f"<{space}:tbl><{space}:tr>{cells}</{space}:tr></{space}:tbl>"

    return "".join(row(line) if "\t" in line else paragraph(line) for line in text.split("\n"))


def docx(text, title="", links=(), markup="", prologue=""):
    """Each of `links` is an address and its anchor text. `markup` goes at the end of the body."""
    anchors = "".join(
        f'<w:p><w:hyperlink r:id="r{number}"><w:r><w:t>{anchor}</w:t></w:r></w:hyperlink></w:p>'
        for number, (_, anchor) in enumerate(links)
    )
    content = f"<w:body>{_paragraphs(text, 'w')}{anchors}{markup}</w:body>"
    parts = {
        "word/document.xml": f"{prologue}<w:document {_WORD}>{content}</w:document>",
        "word/_rels/document.xml.rels": _relations(*(("hyperlink", href) for href, _ in links)),
    }
    return _package("word/document.xml", parts, title)


def pptx(*slides):
    """The slides' files are numbered backwards, as happens when a user reorders them."""
    spaces = f'xmlns:p="urn:p" xmlns:a="{_OFFICE}/drawingml/2006/main" xmlns:r="{_RELATION}"'
    names = [f"slides/slide{number}.xml" for number in range(len(slides), 0, -1)]
    order = "".join(f'<p:sldId id="{256 + number}" r:id="r{number}"/>' for number in range(len(slides)))
    parts = {
        "ppt/presentation.xml": f"<p:presentation {spaces}><p:sldIdLst>{order}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": _relations(*(("slide", name) for name in names)),
    }
    for name, text in zip(names, slides, strict=True):
        parts[f"ppt/{name}"] = f"<p:sld {spaces}>{_paragraphs(text, 'a')}</p:sld>"
    return _package("ppt/presentation.xml", parts)


def xlsx(text, link="", markup="", merged=()):
    """`link` is set on the first cell. `markup` goes after the last row. `merged` are ranges like A1:B2."""

    def cell(value):
        number = value.replace(".", "", 1).isdecimal()
        return f"<c><v>{value}</v></c>" if number else f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'

    spaces = f'xmlns="{_OFFICE}/spreadsheetml/2006/main" xmlns:r="{_RELATION}"'
    rows = "".join("<row>" + "".join(map(cell, line.split("\t"))) + "</row>" for line in text.split("\n"))
    anchors = '<hyperlinks><hyperlink ref="A1" r:id="r0"/></hyperlinks>' if link else ""
    ranges = "".join(f'<mergeCell ref="{each}"/>' for each in merged)
    content = f"<sheetData>{rows}{markup}</sheetData><mergeCells>{ranges}</mergeCells>{anchors}"
    sheets = '<sheets><sheet name="Sheet1" sheetId="1" r:id="r0"/></sheets>'
    parts = {
        "xl/workbook.xml": f"<workbook {spaces}>{sheets}</workbook>",
        "xl/_rels/workbook.xml.rels": _relations(("worksheet", "worksheets/sheet1.xml")),
        "xl/worksheets/sheet1.xml": f"<worksheet {spaces}>{content}</worksheet>",
        "xl/worksheets/_rels/sheet1.xml.rels": _relations(*[("hyperlink", link)] * bool(link)),
    }
    return _package("xl/workbook.xml", parts)


def ofd(text, title="", link=""):
    """Every line is drawn in two pieces, as real files break theirs at each change of font."""
    space = 'xmlns:o="http://www.ofdspec.org/2016"'
    pieces = "".join(
        f'<o:TextObject Boundary="{20 + 4 * at} {20 + 8 * number} 100 5" Size="4">'
        f'<o:TextCode X="0" Y="4">{escape(piece)}</o:TextCode></o:TextObject>'
        for number, line in enumerate(text.split("\n"))
        for at, piece in ((0, line[:2]), (2, line[2:]))
    )
    action = f"<o:Action><o:URI URI={quoteattr(link)}/></o:Action>" if link else ""
    return zipped(
        {
            "OFD.xml": f"<o:OFD {space}><o:DocBody><o:DocInfo><o:Title>{title}</o:Title></o:DocInfo>"
            "<o:DocRoot>Doc_0/Document.xml</o:DocRoot></o:DocBody></o:OFD>",
            "Doc_0/Document.xml": f'<o:Document {space}><o:Page BaseLoc="Pages/0.xml"/></o:Document>',
            "Doc_0/Pages/0.xml": f"<o:Page {space}>{pieces}{action}</o:Page>",
        }
    )


def rtf(text):
    def spelled(words):
        return "".join(f"\\'{byte:02x}" for byte in words.encode("gbk"))

    def line(words):
        cells = words.split("\t")
        return (
            "".join(f"{spelled(cell)}\\cell " for cell in cells) + "\\row "
            if cells[1:]
            else f"{spelled(words)}\\par "
        )

    content = "".join(map(line, text.split("\n")))
    return f"{{\\rtf1\\ansi{{\\fonttbl{{\\f0\\fcharset134 SimSun;}}}}\\f0 {content}}}".encode()


def compound(streams):
    """An OLE file of up to 7 MB. Streams are padded to 4,096 bytes, so that none needs the small sectors."""
    sectors, chain = bytearray(), []

    def store(data):
        first, count = len(chain), -(-len(data) // _SECTOR)
        sectors.extend(data.ljust(count * _SECTOR, b"\0"))
        chain.extend([*range(first + 1, first + count), _END])
        return first

    def entry(name, kind, sibling, child, start, size):
        spelled = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBBIII36xIQ", spelled, len(spelled), kind, 1, _FREE, sibling, child, start, size
        )

    directory = entry("Root Entry", 5, _FREE, 1, _END, 0)
    for number, (name, data) in enumerate(streams.items(), 1):
        padded = data.ljust(4096, b"\0")
        sibling = number + 1 if number < len(streams) else _FREE
        directory += entry(name, 2, sibling, _FREE, store(padded), len(padded))
    start = store(directory)
    tables = range(len(chain), len(chain) + len(chain) // 127 + 1)
    chain += [_TABLE] * len(tables)
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x8I", 0x3E, 3, 0xFFFE, 9, 6, len(tables), start, 0, 4096, _END, 0, _END, 0
    )
    head += struct.pack(f"<{len(tables)}I", *tables)
    table = struct.pack(f"<{len(chain)}I", *chain).ljust(len(tables) * _SECTOR, b"\xff")
    return head.ljust(_SECTOR, b"\xff") + bytes(sectors) + table


def doc(text, flags=0, layouts=()):
    """A Word 97 file whose two pieces are stored in reverse, as after a fast save.

    `layouts` has the edges of each row's cells, and their flags.
    """
    lines = (line.replace("\t", "\a") + ("\a\a" if "\t" in line else "\r") for line in text.split("\n"))
    first, *others = (line.encode("utf-16-le") for line in lines)
    second = b"".join(others)
    pieces = struct.pack(
        "<3I2xI4xI2x", 0, len(first) // 2, len(first + second) // 2, 1024 + len(second), 1024
    )
    pages = _property_pages([*others, first], 1024, layouts)
    main = bytearray(1024) + second + first
    main += bytes(-len(main) % _SECTOR)
    numbers = range(len(main) // _SECTOR, len(main) // _SECTOR + len(pages))
    index = bytes(4 * len(pages) + 4) + struct.pack(f"<{len(pages)}I", *numbers)
    struct.pack_into("<HH6xH", main, 0, 0xA5EC, 0xC1, 0x0200 | flags)
    struct.pack_into("<II", main, 0x102, 0, len(index))
    struct.pack_into("<II", main, 0x1A2, len(index), 5 + len(pieces))
    table = index + b"\x02" + struct.pack("<I", len(pieces)) + pieces
    return compound({"WordDocument": bytes(main) + b"".join(pages), "1Table": table})


def _property_pages(lines, offset, layouts):
    """Where the paragraphs end, and which of them are the ends of rows."""
    runs, pages, layouts = [], [], list(layouts)
    for line in lines:
        offset += len(line)
        runs += (
            [(offset - 2, 0), (offset, 200 if layouts else 250)] if line.endswith(b"\a\0") else [(offset, 0)]
        )
    count = 2 if layouts else 28  # A page holds the properties of one row, or those that all rows share.
    for at in range(0, len(runs), count):
        ends, places = zip(*runs[at : at + count], strict=True)
        page, row_end = (
            struct.pack(f"<4x{len(ends)}I{'B12x' * len(ends)}", *ends, *places),
            b"\0\0\x17\x24\x01",
        )
        if layouts:
            edges, flags = layouts.pop(0)
            table = struct.pack(f"<B{len(edges)}h{'H18x' * len(flags)}", len(flags), *edges, *flags)
            row_end += struct.pack("<HH", 0xD608, len(table) + 1) + table
        page = page.ljust(400 if count == 2 else 500, b"\0") + bytes([len(row_end) // 2 + 1]) + row_end
        pages.append(page.ljust(511, b"\0") + bytes([len(ends)]))
    return pages


def xls(text, locked=False, extra=b"", merged=()):
    """`extra` is more records for the whole workbook. `merged` are first and last rows, then columns."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def book(offset):
        lock = record(0x2F, struct.pack("<3H", 1, 1, 1) + bytes(range(48))) if locked else b""
        return (
            start(5)
            + lock
            + extra
            + record(0x85, struct.pack("<IHBB", offset, 0, 6, 0) + b"Sheet1")
            + record(0x0A)
        )

    cells = b"".join(
        record(0x204, struct.pack("<4HB", row, column, 0, len(value), 1) + value.encode("utf-16-le"))
        for row, line in enumerate(text.split("\n"))
        for column, value in enumerate(line.split("\t"))
    )
    cells += b"".join(record(0xE5, struct.pack("<5H", 1, *each)) for each in merged)
    return compound({"Workbook": book(len(book(0))) + start(0x10) + cells + record(0x0A)})


def ppt_record(kind, data, container=False, instance=0):
    return struct.pack("<HHI", instance << 4 | 0xF * container, kind, len(data)) + data


def ppt(*slides, extra=b""):
    """With a master slide, whose prompt is no part of the text. `extra` is more records."""

    def slide(kind, text):
        return ppt_record(kind, ppt_record(4000, text.replace("\n", "\r").encode("utf-16-le")), True)

    records = slide(1016, "单击此处编辑母版标题样式") + b"".join(slide(1006, text) for text in slides)
    return compound({"PowerPoint Document": records + extra})
