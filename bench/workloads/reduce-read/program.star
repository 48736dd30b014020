def main(data):
    limit = 4 * data["orders"][0]["amount"]
    balances = {}
    for o in data["orders"]:
        id = o["customer_id"]
        balance = balances.get(id, 0) + o["amount"]
        if balance <= limit:
            balances[id] = balance
    total = 0
    for balance in balances.values():
        total += balance
    return {"customers": len(balances), "total": total}
