from tests.support.configs import home

__all__ = ["home"]
