from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0003_voucher_by_update"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="movement",
            index=models.Index(fields=["product", "id"], name="store_movem_product_cca3e9_idx"),
        ),
    ]
