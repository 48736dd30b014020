def preview(text):
    chars = list(text.codepoints())
    return "".join(chars[:23]) + "…" if len(chars) > 24 else text

def main(data):
    previews = [preview(r) for r in data["reviews"]]
    return {
        "mentions": len([r for r in data["reviews"] if "größe" in r.lower()]),
        "cut": len([p for p in previews if p.endswith("…")]),
        "sample": previews[:5],
    }
