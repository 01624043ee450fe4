from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0004_movements_by_product"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="voucher",
            index=models.Index(condition=models.Q(("reverses__isnull", False)), fields=["id"], name="undos"),
        ),
    ]
