def main(data):
    amounts = [o["amount"] for o in data["orders"]]
    sums = []
    for i in range(len(amounts) - 6):
        total = 0
        for a in amounts[i:i + 7]:
            total += a
        sums.append(total)
    running, total = [], 0
    for a in amounts:
        total += a
        running.append(total)
    half, halfway = total // 2, 0
    while running[halfway] < half:
        halfway += 1
    return {"windows": len(sums), "best": max(sums), "halfway": halfway}
