def customers_with(orders, status):
    return set([o["customer_id"] for o in orders if o["status"] == status])

def main(data):
    refunded = customers_with(data["orders"], "refunded")
    cancelled = customers_with(data["orders"], "cancelled")
    return {
        "both": len(refunded & cancelled),
        "either": len(refunded | cancelled),
        "only_refunded": len(refunded - cancelled),
    }
