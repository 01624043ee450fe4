from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0002_catalogue_log"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="voucher",
            index=models.Index(fields=["shop", "update_id"], name="store_vouch_shop_id_1681a7_idx"),
        ),
    ]
