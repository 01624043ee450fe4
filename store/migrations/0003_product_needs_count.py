from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('store', '0002_alter_member_language'),
    ]

    operations = [
        migrations.AddField(
            model_name='product',
            name='needs_count',
            field=models.BooleanField(editable=False, null=True),
        ),
    ]
