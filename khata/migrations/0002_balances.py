import datetime

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("khata", "0001_initial")]

    operations = [
        migrations.AddField("account", "balance_paise", models.BigIntegerField(default=0)),
        migrations.AddField("transfer", "day", models.DateField(default=datetime.date.min), preserve_default=False),
    ]
