# Bakes.
class Oven < Base::Appliance
  include Heater
  def bake(loaf, minutes = 30, steam:, &block); end
  def cook(*loaves); end
  private
  def warm; end
end
class Proxy
  def method_missing(name); end
end
