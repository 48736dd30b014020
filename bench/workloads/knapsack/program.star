def main(data):
    capacity, orders = 50, data["orders"]
    best = [0] * (capacity + 1)
    for o in orders[:len(orders) // 10]:
        qty, amount = o["qty"], o["amount"]
        for room in range(capacity, qty - 1, -1):
            value = amount + best[room - qty]
            if value > best[room]:
                best[room] = value
    return {"best": best[capacity], "half": best[capacity // 2]}
