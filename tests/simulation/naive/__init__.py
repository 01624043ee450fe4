"""What the books should say, worked out from what people asked and tapped. Nothing here imports the product."""
