import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("khata", "0003_fill_balances"),
        ("store", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="transfer",
            name="khata_trans_source__bae3e3_idx",
        ),
        migrations.RemoveIndex(
            model_name="transfer",
            name="khata_trans_target__1e1146_idx",
        ),
        migrations.AlterField(
            model_name="transfer",
            name="party",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="transfers",
                to="khata.party",
            ),
        ),
        migrations.AddIndex(
            model_name="transfer",
            index=models.Index(fields=["source", "day"], name="khata_trans_source__05157b_idx"),
        ),
        migrations.AddIndex(
            model_name="transfer",
            index=models.Index(fields=["target", "day"], name="khata_trans_target__1e1862_idx"),
        ),
        migrations.AddIndex(
            model_name="transfer",
            index=models.Index(fields=["party", "day"], name="khata_trans_party_i_1274a4_idx"),
        ),
    ]
