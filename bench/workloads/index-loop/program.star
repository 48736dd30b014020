def main(data):
    orders = data["orders"]
    start, best, best_start = 0, 1, 0
    for i in range(1, len(orders)):
        if orders[i]["amount"] <= orders[i - 1]["amount"]:
            start = i
        length = i - start + 1
        if length > best:
            best, best_start = length, start
    return {"length": best, "from": orders[best_start]["id"]}
