def main(data):
    rows = [
        {"id": o["id"], "customer": o["customer_id"], "title": o["title"], "items": o["items"]}
        for o in data["orders"]
        if o["status"] == "paid"
    ]
    return {"rows": len(rows), "length": len(json.encode({"orders": rows}))}
