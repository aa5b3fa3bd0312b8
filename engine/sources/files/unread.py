"""What to give naze in place of a file that it does not read."""

_ADVICE = {
    ".doc .dot .dotx .docm .rtf .odt .pages .jtd .wps": "Save it as .docx or .pdf.",
    ".xls .xlsb .ods .numbers": "Save it as .xlsx or .csv.",
    ".ppt .pps .ppsx .potx .odp .key": "Save it as .pptx or .pdf.",
    ".gdoc .gsheet .gslides .url .webloc .lnk": "It is only a link. Download the document as .docx, .xlsx or .pptx.",
    ".xps .oxps .xdw .one .epub .ps": "Export it as .pdf.",
    ".eml .msg .mbox .pst .mht .mhtml": "Save each message or page as .txt, .html or .pdf.",
    ".png .jpg .jpeg .gif .tif .tiff .bmp .heic .webp": "Run OCR on it, and import the text as .txt or .pdf.",
    ".mp3 .m4a .wav .aac .flac .ogg .wma .mp4 .mov .mkv .avi .webm .wmv": (
        "Transcribe it, for example with Whisper, and import the .vtt or .srt file."
    ),
    ".ass .ssa .ttml .dfxp": "Convert the captions to .srt or .vtt.",
    ".7z .rar .tar .tgz .lzh .bz2 .xz": "Unpack it, and import the folder.",
    ".xml .yaml .yml .parquet .db .sqlite .sqlite3 .mdb .accdb": "Export it as .csv, with a column named text.",
}
_BY_KIND = {kind: advice for kinds, advice in _ADVICE.items() for kind in kinds.split()}


def advice_for(kind: str) -> str:
    """Empty for a suffix that naze does not know."""
    return _BY_KIND.get(kind, "")
