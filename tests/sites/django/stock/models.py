from django.db import models


class Supplier(models.Model):
    name = models.CharField(max_length=100)

    def __str__(self):
        return self.name


class Part(models.Model):
    class Condition(models.TextChoices):
        NEW = "N", "New"
        LIKE_NEW = "L", "Like new"
        REFURBISHED = "R", "Refurbished"

    code = models.CharField(max_length=20, unique=True)
    name = models.CharField(max_length=100)
    quantity = models.PositiveIntegerField(default=1)
    unit_price = models.DecimalField(max_digits=8, decimal_places=2)
    received_on = models.DateField()
    in_stock = models.BooleanField(default=True)
    condition = models.CharField(max_length=1, choices=Condition)
    supplier = models.ForeignKey(Supplier, on_delete=models.PROTECT)
    contact_email = models.EmailField()
    notes = models.TextField(blank=True)

    def __str__(self):
        return self.code
