def line(o):
    status, amount = o["status"], o["amount"]
    cents = amount % 100

    # Starlark's % has no widths.
    return "#%d %s (%s) %s%s %d x %d.%d%d" % (
        o["id"],
        o["customer_id"],
        o["region"],
        status,
        " " * (9 - len(status)),
        o["qty"],
        amount // 100,
        cents // 10,
        cents % 10,
    )

def main(data):
    lines = [line(o) for o in data["orders"]]
    text = "Orders: %d\n%s" % (len(lines), "\n".join(lines))
    return {"length": len(text), "start": text[:200]}
