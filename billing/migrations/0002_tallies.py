import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("billing", "0001_initial"),
        ("khata", "0004_transfer_indexes"),
        ("store", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DayTally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("bills", models.IntegerField()),
                ("total_paise", models.BigIntegerField()),
                ("returns_paise", models.BigIntegerField()),
                ("tax_paise", models.BigIntegerField()),
                ("cash_paise", models.BigIntegerField()),
                ("upi_paise", models.BigIntegerField()),
                ("card_paise", models.BigIntegerField()),
                ("khata_paise", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="ProductTally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.DateField()),
                ("quantity_milli", models.BigIntegerField()),
                ("amount_paise", models.BigIntegerField()),
                ("margin_paise", models.BigIntegerField()),
                ("uncosted_paise", models.BigIntegerField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="bill",
            name="billing_bil_shop_id_90ff08_idx",
        ),
        migrations.AlterField(
            model_name="invoice",
            name="party",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="invoices",
                to="khata.party",
            ),
        ),
        migrations.AlterField(
            model_name="purchase",
            name="shop",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="purchases", to="store.shop"
            ),
        ),
        migrations.AddIndex(
            model_name="bill",
            index=models.Index(fields=["shop", "touched_at"], name="billing_bil_shop_id_6403fc_idx"),
        ),
        migrations.AddIndex(
            model_name="bill",
            index=models.Index(fields=["shop", "status", "touched_at"], name="billing_bil_shop_id_e3c67d_idx"),
        ),
        migrations.AddIndex(
            model_name="invoice",
            index=models.Index(fields=["party", "day"], name="billing_inv_party_i_461aad_idx"),
        ),
        migrations.AddIndex(
            model_name="purchase",
            index=models.Index(fields=["shop", "number"], name="billing_pur_shop_id_cc0cf2_idx"),
        ),
        migrations.AddField(
            model_name="daytally",
            name="shop",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="store.shop"),
        ),
        migrations.AddField(
            model_name="producttally",
            name="product",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.product"),
        ),
        migrations.AddField(
            model_name="producttally",
            name="shop",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="store.shop"),
        ),
        migrations.AddConstraint(
            model_name="daytally",
            constraint=models.UniqueConstraint(fields=("shop", "day"), name="one_tally_a_day"),
        ),
        migrations.AddConstraint(
            model_name="producttally",
            constraint=models.UniqueConstraint(fields=("shop", "month", "product"), name="one_tally_a_month"),
        ),
    ]
