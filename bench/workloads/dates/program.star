def epoch_day(text):
    return time.parse_time(text, "2006-01-02").unix // 86400

def main(data):
    today = epoch_day("2025-12-31")
    ages = [today - epoch_day(o["date"]) for o in data["orders"] if o["status"] != "paid"]
    buckets = {}
    for age in ages:
        bucket = "current" if age <= 30 else "late" if age <= 90 else "overdue"
        buckets[bucket] = buckets.get(bucket, 0) + 1
    return {"oldest": max(ages), "buckets": buckets}
