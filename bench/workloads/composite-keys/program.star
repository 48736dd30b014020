def main(data):
    totals = {}
    for o in data["orders"]:
        cell = (o["region"], o["status"], o["date"][:7])
        totals[cell] = totals.get(cell, 0) + o["amount"]
    best = max(totals, key = totals.get)
    return {"cells": len(totals), "best": best, "total": totals[best]}
