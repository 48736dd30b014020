def main(data):
    prices = [o["amount"] / 100.0 / o["qty"] for o in data["orders"]]
    total = 0.0
    for p in prices:
        total += p
    mean = total / len(prices)
    squares = 0.0
    for p in prices:
        d = p - mean
        squares += d * d
    variance = squares / len(prices)
    deviation = math.sqrt(variance)
    outliers = len([p for p in prices if abs(p - mean) > 2 * deviation])
    return {"mean": mean, "variance": variance, "outliers": outliers}
